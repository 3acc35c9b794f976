// The joint model for Chinese, on the JSON lines of `srl corpus zh`. It reads characters.
(import 'joint.jsonnet') {
  format:: 'srl_jsonl',
  encoder:: 'google-bert/bert-base-chinese',
  vocabulary+: { language: 'zh' },
  data_loader+: { batch_sampler+: { max_pieces: 384 } },
  model+: { network+: { encoder_layers: 10, characters: true, spans: true, num_layers: 1 } },
  trainer+: { num_epochs: 4 },
}
