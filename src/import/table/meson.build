import_sources += files('cells.c', 'csv.c', 'heading.c', 'numerals.c', 'times.c')
formats += ['csv']
