<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tickscope/Tickscope">
    <file>activity.ui</file>
    <file>call-list.ui</file>
    <file>calls-tab.ui</file>
    <file>cause-list.ui</file>
    <file>chart-view.ui</file>
    <file>compare-dialog.ui</file>
    <file>explanation-view.ui</file>
    <file>export-dialog.ui</file>
    <file>filter-bar.ui</file>
    <file>flame-view.ui</file>
    <file>import-dialog.ui</file>
    <file>latency-tab.ui</file>
    <file>markers-tab.ui</file>
    <file>notes-bar.ui</file>
    <file>pair-dialog.ui</file>
    <file>records-tab.ui</file>
    <file>settings-dialog.ui</file>
    <file>shortcuts.ui</file>
    <file>span-view.ui</file>
    <file>sources-dialog.ui</file>
    <file>start-page.ui</file>
    <file>summary-tab.ui</file>
    <file>table.ui</file>
    <file>timeline-view.ui</file>
    <file>track-chooser.ui</file>
    <file>watch-bar.ui</file>
    <file>watch-dialog.ui</file>
    <file>why-pane.ui</file>
    <file>window.ui</file>
    <file>workspace.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.tickscope.Tickscope.svg">org.tickscope.Tickscope.svg</file>
  </gresource>
</gresources>
