// AllenNLP's own BERT tagger, from allennlp-models.
{
  local encoder = std.extVar('ENCODER'),
  train_data_path: std.extVar('SRL_TRAIN_DATA_PATH'),
  validation_data_path: std.extVar('SRL_VALIDATION_DATA_PATH'),
  dataset_reader: { type: 'srl', bert_model_name: encoder },
  model: { type: 'srl_bert', bert_model: encoder, embedding_dropout: 0.1 },
  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32 } },
  trainer: {
    num_epochs: 4,
    grad_norm: 1.0,
    optimizer: { type: 'huggingface_adamw', lr: 2e-4, weight_decay: 0.01, correct_bias: true },
    learning_rate_scheduler: { type: 'slanted_triangular' },
    validation_metric: '+f1-measure-overall',
  },
}
