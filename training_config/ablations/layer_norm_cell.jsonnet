// Dhoot and Gupta, section 3.4.4: layer norm inside every LSTM cell.
(import '../ir_bidaf.jsonnet') + {
  cell:: { type: 'custom_lstm', layer_norm: true },
}
