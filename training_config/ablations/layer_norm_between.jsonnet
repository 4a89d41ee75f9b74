// Dhoot and Gupta, section 3.4.4: layer norm after every LSTM.
(import '../ir_bidaf.jsonnet') + {
  rnn(hidden_size=$.hidden_size)::
    local rnn = super.rnn(hidden_size);
    { type: 'stack', encoders: [rnn, { type: 'layer_norm' }] },
}
