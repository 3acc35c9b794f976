// The joint model on most of RoBERTa-large: the teacher of the bundled English model.
(import 'joint.jsonnet') {
  encoder:: 'FacebookAI/roberta-large',
  encoder_rate:: 7e-5,
  head_rate:: 2e-3,
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-8]\\.'],
  model+: { network+: { encoder_layers: 17 } },
  trainer+: { num_epochs: 3 },
}
