// What every config shares. Fields with `::` are settings: override them in a config of your own,
// or with -o. They are not output.
{
  local config = self,

  format:: error 'a config needs a format or a reader',
  // The reader, for training and validation alike.
  reader:: { type: config.format },
  vectors:: std.extVar('SRL_VECTORS_PATH'),
  // Options of the `word_vectors` embedder.
  words:: {},

  dataset_reader: config.reader,
  validation_dataset_reader: config.reader { held_out: true },
  train_data_path: std.extVar('SRL_TRAIN_DATA_PATH'),
  validation_data_path: std.extVar('SRL_VALIDATION_DATA_PATH'),
  vocabulary: { type: 'srl' },
  datasets_for_vocab_creation: ['train'],
  data_loader: { batch_sampler: { type: 'srl_budget' } },
  validation_data_loader: { batch_size: 128 },
  model: {
    text_field_embedder: {
      token_embedders: {
        tokens: { type: 'word_vectors', pretrained_file: config.vectors } + config.words,
      },
    },
  },
  trainer: {
    validation_metric: '+f1-measure-overall',
    checkpointer: { keep_most_recent_by_count: 1 },
    // This check looks for biases before batch normalisation, which no model here has.
    run_confidence_checks: false,
  },
}
