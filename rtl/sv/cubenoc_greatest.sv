// Finds those candidates whose value is greatest. All that share the greatest value win.
//
// It goes through the values from the highest bit down. If any remaining candidate has that bit
// set, the others drop out. Its depth therefore grows with the values' width and hardly with their
// number, where a tree of comparators would grow with both.
module cubenoc_greatest #(
    parameter int N          = 4,
    parameter int VALUE_BITS = 3
) (
    input  logic [N-1:0]            candidates_i,
    input  logic [N*VALUE_BITS-1:0] values_i,
    output logic [N-1:0]            winners_o
);

  logic [N-1:0] with_bit;

  always_comb begin
    winners_o = candidates_i;
    with_bit  = '0;
    if (candidates_i != '0) begin
      for (int b = VALUE_BITS - 1; b >= 0; b--) begin
        for (int n = 0; n < N; n++) with_bit[n] = winners_o[n] && values_i[n*VALUE_BITS+b];
        if (with_bit != '0) winners_o = with_bit;
      end
    end
  end

endmodule
