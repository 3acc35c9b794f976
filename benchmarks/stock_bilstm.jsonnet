// The baseline: `srl` from allennlp-models, at the size that LAYERS, HIDDEN and BATCH give.
local size = { [name]: std.parseInt(std.extVar(name)) for name in ['LAYERS', 'HIDDEN', 'BATCH'] };
local words = { type: 'embedding', embedding_dim: 100, pretrained_file: std.extVar('SRL_VECTORS_PATH') };
{
  train_data_path: std.extVar('SRL_TRAIN_DATA_PATH'),
  validation_data_path: std.extVar('SRL_VALIDATION_DATA_PATH'),
  dataset_reader: {
    type: 'srl',
    token_indexers: { tokens: { type: 'single_id', lowercase_tokens: true } },
  },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: size.BATCH } },
  model: {
    type: 'srl',
    binary_feature_dim: 100,
    text_field_embedder: { token_embedders: { tokens: words } },
    encoder: {
      type: 'alternating_lstm',
      input_size: words.embedding_dim + $.model.binary_feature_dim,
      num_layers: size.LAYERS,
      hidden_size: size.HIDDEN,
      use_highway: true,
      recurrent_dropout_probability: 0.1,
    },
  },
  trainer: {
    optimizer: { type: 'adam', lr: 0.002 },
    learning_rate_scheduler: { type: 'slanted_triangular' },
    grad_norm: 1.0,
    num_epochs: 10,
    validation_metric: '+f1-measure-overall',
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
