import_sources += files('array.c', 'items.c', 'raw.c', 'uart.c')
formats += ['tfm', 'tfm_uart']
