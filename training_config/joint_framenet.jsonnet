// The joint model for FrameNet 1.7: targets, frames and frame elements.
(import 'joint.jsonnet') {
  local config = self,

  format:: 'framenet',
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-5]\\.'],
  lexicon:: std.extVar('SRL_LEXICON_PATH'),
  data_loader+: { batch_sampler+: { max_pieces: 384 } },
  model+: { network+: { frames: true, spans: true, num_layers: 1 }, syntax_weight: 0 },
  trainer+: {
    num_epochs: 3,
    // Most frames are rare, so what they share through their names learns faster than their own rows.
    optimizer+: {
      parameter_groups+: [
        [['sense_head\\.name_projection'], { lr: 3 * config.head_rate }],
        [['sense_head\\.senses'], { lr: config.head_rate / 3 }],
      ],
    },
  },
}
