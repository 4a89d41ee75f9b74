// What every config shares. A config sets the hidden fields `embedding` and `hidden_size`.
local squad = 'https://rajpurkar.github.io/SQuAD-explorer/dataset/';

{
  squad_train:: squad + 'train-v1.1.json',
  reading:: {
    type: 'extractive_qa',
    tokenizer: $.embedding.tokenizer,
    token_indexers: $.embedding.indexers,
  },
  // A bidirectional recurrent layer. A config changes all its cells by changing `cell`.
  cell:: { type: 'fused_lstm' },
  rnn(hidden_size=$.hidden_size):: $.cell { hidden_size: hidden_size, bidirectional: true },

  train_data_path: $.squad_train,
  validation_data_path: squad + 'dev-v1.1.json',
  dataset_reader: $.reading { for_training: true },
  validation_dataset_reader: $.reading,
  // Validation words would hide from the score what unknown words cost.
  datasets_for_vocab_creation: ['train'],

  model: {
    type: 'ir_bidaf',
    text_field_embedder: { token_embedders: $.embedding.embedders },
    span_loss: { type: 'cross_entropy' },
    span_decoder: { type: 'best_pair' },
  },

  data_loader: { batch_sampler: { type: 'bucket', batch_size: 32, sorting_keys: ['passage'] } },
  validation_data_loader: {
    batch_sampler: {
      type: 'bucket',
      batch_size: 32,
      sorting_keys: ['passage'],
      padding_noise: 0,
      shuffle: false,
    },
  },

  // With no `cuda_device`, AllenNLP takes a GPU where there is one.
  trainer: {
    validation_metric: '+f1',
    grad_norm: 5,
    checkpointer: { save_every_num_batches: 500, keep_most_recent_by_count: 2 },
    // The check looks for a bias before a batch norm, which no part here has.
    run_confidence_checks: false,
    callbacks: [{ type: 'random_state' }, { type: 'tune_cpu' }],
  },

  // Laid over the config when a run starts from a trained model.
  fine_tuning:: { trainer+: { num_epochs: 5, optimizer+: { lr: 0.0003 } } },
}
