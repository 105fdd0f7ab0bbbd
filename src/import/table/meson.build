import_sources += files('cells.c', 'csv.c', 'heading.c', 'numerals.c', 'row-memo.c', 'times.c')
formats += ['csv']
