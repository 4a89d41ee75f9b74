// Whole architectures, as functions of their embedding and hidden size.
local common = import 'common.libsonnet';
local embedders = import 'embedders.libsonnet';

{
  // Dhoot and Gupta, "Iterative reasoning with bi-directional attention flow for machine comprehension".
  ir_bidaf(embedding=embedders.fasttext_crawl, hidden_size=200):: common {
    local config = self,
    embedding:: embedding,
    hidden_size:: hidden_size,

    dataset_reader+: { max_passage_length: 450, max_question_length: 30 },
    model+: {
      dropout: { type: 'standard', p: 0.15 },
      word_matching: { type: 'same_word_cosine' },
      phrase_layer: config.rnn(),
      attention: { type: 'bidaf' },
      reasoning_layer: {
        type: 'with_input',
        encoder: { type: 'iterative_self_attention', num_rounds: 2, encoder: config.rnn() },
      },
      modeling_layer: { type: 'stack', encoders: [config.rnn(), config.rnn()] },
      pointers: { type: 'recurrent', reads: 'logits', encoder: config.rnn() },
    },
    trainer+: {
      num_epochs: 20,
      patience: 3,
      optimizer: { type: 'adam', lr: 0.001 },
      callbacks+: [{ type: 'halve_on_rising_loss', min_lr: 0.0001 }],
    },
  },

  // Gross and Hu, "Question Answering model using BiDAF". `hidden_size` is the modeling layer's;
  // the first layers have twice that, and downsampling goes to half.
  downsampled_bidaf(embedding=embedders.glove_uncased, hidden_size=200):: common {
    local config = self,
    embedding:: embedding,
    hidden_size:: hidden_size,
    cell:: { type: 'gru' },
    activation:: 'relu',
    downsampling:: {
      type: 'fully_connected',
      output_dim: std.ceil(config.hidden_size / 2),
      activation: config.activation,
    },

    dataset_reader+: { max_passage_length: 250 },
    model+: {
      dropout: { type: 'standard', p: 0.2 },
      phrase_layer: config.rnn(2 * config.hidden_size),
      question_layer: config.rnn(2 * config.hidden_size),
      attention: { type: 'bidaf' },
      modeling_layer: {
        type: 'stack',
        encoders: [config.downsampling, config.rnn(), config.rnn(), config.downsampling],
      },
      pointers: { type: 'recurrent', reads: 'probabilities', encoder: config.rnn() },
    },
    trainer+: {
      num_epochs: 20,
      patience: 4,
      optimizer: { type: 'adam', lr: 0.001 },
      callbacks+: [{ type: 'regularise_on_plateau', min_lr: 0.00025, max_dropout: 0.32 }],
    },
  },

  // IR-BiDAF, reshaped to learn fast on a CPU. docs/performance.md says what each change is worth.
  fast(embedding=embedders.word_pieces(), hidden_size=64):: common {
    local config = self,
    local residual = { type: 'residual', encoder: config.rnn() },
    embedding:: embedding,
    hidden_size:: hidden_size,

    reading+:: { window_size: 400, window_overlap: 64 },
    train_data_path: config.squad_train + '#train',
    validation_data_path: config.squad_train + '#held-out',
    // Word pieces come with their vectors, and counting words would cost a pass over the data.
    vocabulary:
      if std.all([x.type == 'word_pieces' for x in std.objectValues(config.embedding.indexers)])
      then { type: 'empty' }
      else { type: 'from_instances' },

    model+: {
      dropout: { type: 'variational', p: 0.05 },
      word_matching: {
        type: 'stack',
        matchings: [
          {
            type: 'projection',
            output_dim: 2 * config.hidden_size,
            features: [{ type: 'cosine' }, { type: 'exact_match' }, { type: 'word_shape' }],
            feature_scale: 3,
          },
          { type: 'aligned_attention' },
        ],
      },
      phrase_layer: residual,
      attention: { type: 'residual', attention: { type: 'bidaf' } },
      reasoning_layer: { type: 'gated_self_attention', num_rounds: 1, encoder: residual },
      modeling_layer: residual,
      pointers: { type: 'question_aware', encoder: config.rnn() },
      span_decoder+: { max_answer_length: 50 },
    },
    data_loader: { type: 'cropping', batch_size: 64, crops: [{ width: 48, until: 0.8 }, { width: 192, until: 1 }] },
    trainer+: {
      num_epochs: 2,
      optimizer: { type: 'muon', lr: 0.006, weight_decay: 0.1 },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 50 },
      callbacks+: [{ type: 'cpu_bfloat16' }, { type: 'progress' }, { type: 'calibration' }],
    },
    fine_tuning:: {
      data_loader+: { batch_size: 16, crops: [], negative_share: 1 },
      trainer+: {
        num_epochs: 3,
        optimizer+: { lr: 0.001 },
        learning_rate_scheduler+: { warmup_steps: 10 },
      },
    },
  },
}
