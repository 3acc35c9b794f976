// The small deep BiLSTM on Chinese words.
(import 'deep_bilstm_small.jsonnet') + (import 'chinese.libsonnet') {
  data_loader+: { batch_sampler+: { max_predicates: 32 } },
}
