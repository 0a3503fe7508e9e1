// Holds a stream to RATE_FLITS flits in RATE_CYCLES cycles. At the full rate it is no logic.
//
// Each cycle in which a flit waits adds RATE_FLITS to a count, and a flit needs RATE_CYCLES of that
// count. So even a lone flit waits for its time, as behind a serialiser. The count stands still in
// other cycles, and what a flit leaves of it goes to the next flit.
module cubenoc_pacer #(
    parameter int RATE_FLITS  = 1,
    parameter int RATE_CYCLES = 4
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic waiting_i,
    // A waiting flit passes in this cycle. It depends on registers alone.
    output logic open_o
);

  if (RATE_FLITS >= RATE_CYCLES) begin : g_full_rate
    logic unused_inputs;

    assign unused_inputs = ^{clk_i, rst_ni, waiting_i};
    assign open_o = 1'b1;
  end else begin : g_count
    localparam int BITS = $clog2(RATE_CYCLES);
    localparam logic [BITS-1:0] STEP = BITS'(RATE_FLITS);
    localparam logic [BITS-1:0] ENOUGH = BITS'(RATE_CYCLES - RATE_FLITS);
    logic [BITS-1:0] progress_q;

    assign open_o = progress_q >= ENOUGH;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) progress_q <= '0;
      else if (waiting_i) progress_q <= open_o ? progress_q - ENOUGH : progress_q + STEP;
    end
  end

endmodule
