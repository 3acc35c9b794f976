// The joint model on a base-size encoder, for PropBank data in CoNLL-2012 layout.
(import 'common.libsonnet') {
  local config = self,

  // Any encoder on the Hugging Face hub, or a folder that holds one.
  encoder:: 'FacebookAI/roberta-base',
  encoder_rate:: 9e-5,
  head_rate:: 1.5e-3,
  // For the few weights that mix the encoder's layers, and the counts of senses.
  mixing_rate:: 1e-2,
  // Weights that stay as they are. The lowest layers gain little from training.
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-2]\\.'],
  format:: 'conll2012',
  // PropBank's frame files, which give the roles their meanings, or a lexicon of frames.
  lexicon:: '',

  reader+: { token_indexers: { tokens: { type: 'word_pieces' } } },
  vocabulary+: if config.lexicon == '' then {} else { lexicon: config.lexicon },
  data_loader+: { batch_sampler+: { max_pieces: 512 } },
  model: {
    type: 'joint_srl',
    network: { pretrained_file: config.encoder, hidden_size: 256, spans: false, num_layers: 2 },
  },
  trainer+: {
    num_epochs: 6,
    grad_norm: 1.0,
    optimizer: {
      type: 'fused_adamw',
      lr: config.head_rate,
      parameter_groups: [
        [['transformer'], { lr: config.encoder_rate }],
        [['layer_logits', 'feature_weights'], { lr: config.mixing_rate, weight_decay: 0 }],
      ],
    },
    // Only a model with `spans` is calibrated.
    callbacks: ['calibrate'],
    no_grad: config.frozen,
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.06, ratio: 100 },
  },
}
