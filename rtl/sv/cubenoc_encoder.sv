// Gives the number of the bit that is set in a one-hot vector, or 0 if none is set.
//
// Each bit of the number is an OR of the positions whose numbers have that bit. This is shallower
// than a priority encoder, but its result is meaningless if several bits are set.
module cubenoc_encoder #(
    parameter  int N          = 4,
    localparam int INDEX_BITS = cubenoc_pkg::index_bits(N)
) (
    input  logic [N-1:0]          onehot_i,
    output logic [INDEX_BITS-1:0] index_o
);

  function automatic logic [N-1:0] numbers_with_bit(input int position);
    for (int n = 0; n < N; n++) numbers_with_bit[n] = ((n >> position) & 1) != 0;
  endfunction

  for (genvar b = 0; b < INDEX_BITS; b++) begin : g_bit
    localparam logic [N-1:0] NUMBERS = numbers_with_bit(b);
    assign index_o[b] = |(onehot_i & NUMBERS);
  end

endmodule
