import_sources += files('level-table.c', 'vcd-header.c', 'vcd.c', 'waveform.c')
