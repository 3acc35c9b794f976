// The joint model for FrameNet 1.7: targets, frames and frame elements.
(import 'joint.jsonnet') {
  format:: 'framenet',
  frozen:: ['transformer\\.embeddings\\.', 'transformer\\..*layers?\\.[0-5]\\.'],
  vocabulary+: { lexicon: std.extVar('SRL_LEXICON_PATH') },
  data_loader+: { batch_sampler+: { max_pieces: 384 } },
  model+: { network+: { frames: true }, syntax_weight: 0 },
  trainer+: { num_epochs: 3 },
}
