<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tickscope">
  <schema id="org.tickscope.Tickscope" path="/org/tickscope/Tickscope/">
    <key name="width" type="i">
      <default>1400</default>
      <summary>Window width</summary>
    </key>
    <key name="height" type="i">
      <default>880</default>
      <summary>Window height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="timeline-share" type="d">
      <range min="0" max="1"/>
      <default>0.61</default>
      <summary>The timeline’s share of the window’s height</summary>
    </key>
    <key name="table-share" type="d">
      <range min="0" max="1"/>
      <default>0.54</default>
      <summary>The table’s share of the Latency tab’s width</summary>
    </key>
    <key name="workspace-share" type="d">
      <range min="0" max="1"/>
      <default>0.72</default>
      <summary>The share of the window’s width that is left beside the side pane</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>Recently opened files, newest first</summary>
    </key>
  </schema>
</schemalist>
