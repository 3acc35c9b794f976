// Chinese, on spaCy's words and trees, so that the archive takes raw text.
(import 'dependency_path.jsonnet') + (import 'chinese.libsonnet') {
  reader+: { parser: 'zh_core_web_sm' },
  data_loader+: { batch_sampler+: { max_predicates: 48 } },
  model+: { dropout: 0.3 },
}
