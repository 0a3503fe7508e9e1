// Always grants the lowest requester, or always the highest.
module priority_arbiter #(
    parameter  int N             = 2,
    parameter  bit HIGHEST_FIRST = 1'b0,
    localparam int INDEX_BITS    = N > 1 ? $clog2(N) : 1
) (
    input  logic [N-1:0]          request_i,
    output logic                  grant_o,
    output logic [INDEX_BITS-1:0] winner_o
);

  assign grant_o = request_i != '0;

  always @* begin
    winner_o = '0;
    for (int n = 0; n < N; n++) begin
      if (request_i[HIGHEST_FIRST ? n : N-1-n]) winner_o = INDEX_BITS'(HIGHEST_FIRST ? n : N - 1 - n);
    end
  end

endmodule
