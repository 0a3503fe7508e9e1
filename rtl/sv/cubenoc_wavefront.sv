// A wavefront matches N inputs to N outputs. Bit input * N + output is a request, or its grant.
//
// The requests lie in a square, and the wave passes its wrapped diagonals in turn. No two cells of a
// diagonal share an input or an output, so each request there wins unless an earlier diagonal has
// taken one of the two. No request is left that could still be granted. The first diagonal moves on
// by one in each cycle that has a request.
//
// The diagonals are rotated so that the first comes first, and the grants are rotated back. That
// avoids the combinational loop of a wave that could start anywhere. The path is N cells long.
module cubenoc_wavefront #(
    parameter int N = 5
) (
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic [N*N-1:0] request_i,
    output logic [N*N-1:0] grant_o
);

  localparam int INDEX_BITS = cubenoc_pkg::index_bits(N);

  // Bit d * N + i is the cell of input i on diagonal d.
  typedef logic [N*N-1:0] diagonals_t;

  logic [INDEX_BITS-1:0] first_q;
  diagonals_t requests, grants;
  // The inputs that are not taken. For each input, whether its output on this diagonal is not.
  logic [N-1:0] free_inputs, free_outputs;

  for (genvar i = 0; i < N; i++) begin : g_input
    for (genvar o = 0; o < N; o++) begin : g_output
      assign requests[(i+o)%N*N+i] = request_i[i*N+o];
      assign grant_o[i*N+o] = grants[(i+o)%N*N+i];
    end
  end

  always_comb begin
    grants = requests;
    for (int b = 0; b < INDEX_BITS; b++) begin
      if (first_q[b]) grants = grants >> (N << b) | grants << (N * N - (N << b));
    end
    free_inputs  = '1;
    free_outputs = '1;
    for (int d = 0; d < N; d++) begin
      grants[d*N+:N] = grants[d*N+:N] & free_inputs & free_outputs;
      free_inputs = free_inputs & ~grants[d*N+:N];
      free_outputs = free_outputs & ~grants[d*N+:N];
      free_outputs = free_outputs << 1 | free_outputs >> (N - 1);
    end
    for (int b = 0; b < INDEX_BITS; b++) begin
      if (first_q[b]) grants = grants << (N << b) | grants >> (N * N - (N << b));
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) first_q <= '0;
    else if (request_i != '0) first_q <= first_q == INDEX_BITS'(N - 1) ? '0 : first_q + 1'b1;
  end

endmodule
