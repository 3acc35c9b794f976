// Chinese, on spaCy's words and trees, so that the archive takes raw text.
(import 'dependency_path.jsonnet') {
  reader:: (import 'chinese.libsonnet') { parser: 'zh_core_web_sm' },
  data_loader+: { batch_sampler+: { max_predicates: 48 } },
  model+: { dropout: 0.3 },
}
