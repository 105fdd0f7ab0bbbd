import_sources += files('items.c', 'raw.c', 'uart.c')
formats += ['tfm', 'tfm_uart']
