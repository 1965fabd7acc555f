- id: keras-gec
  name: keras-gec
  description: Finds spelling and grammar errors in Markdown and text files.
  entry: keras-gec correct --check
  language: python
  files: (?i)\.(md|markdown|txt)$
  exclude: (?i)(^|/)((\w+[-.])?(requirements|constraints)([-._]\w+)?|cmakelists|robots)\.txt$
  # One process loads the models once.
  require_serial: true
