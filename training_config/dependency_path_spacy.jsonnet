// English, on spaCy's trees, so that the archive takes raw text.
(import 'dependency_path.jsonnet') {
  reader+: { parser: 'en_core_web_sm' },
}
