// Decides which end of a half-duplex link may send. Bit 0 stands for end A, which owns the link
// after reset.
//
// The owner keeps the link for as long as it has flits, but gives way after BURST_FLITS if the
// other end is waiting. Reversing the link costs TURNAROUND_CYCLES in which nothing is admitted.
// Long bursts therefore waste fewer cycles, and make the other end wait longer. An idle link stays
// with its last owner.
module cubenoc_duplex_arbiter #(
    parameter int TURNAROUND_CYCLES = 0,
    parameter int BURST_FLITS       = 8
) (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic [1:0] wants_i,
    output logic [1:0] admit_o
);

  localparam bit INSTANT = TURNAROUND_CYCLES == 0;
  localparam int BURST_BITS = $clog2(BURST_FLITS + 1);
  localparam int TURN_BITS = cubenoc_pkg::index_bits(TURNAROUND_CYCLES);

  logic owner_q;
  // The flits admitted since the last reversal, up to BURST_FLITS.
  logic [BURST_BITS-1:0] burst_q;
  // The cycles of turning that are left.
  logic [TURN_BITS-1:0] turning_q;
  logic burst_over, continues, reverses;

  assign burst_over = burst_q == BURST_BITS'(BURST_FLITS);
  assign continues = turning_q == '0 && wants_i[owner_q] && !(burst_over && wants_i[!owner_q]);
  assign reverses = turning_q == '0 && !continues && wants_i[!owner_q];
  assign admit_o = owner_q ? {continues, reverses && INSTANT} : {reverses && INSTANT, continues};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      owner_q   <= 1'b0;
      burst_q   <= '0;
      turning_q <= '0;
    end else if (turning_q != '0) begin
      turning_q <= turning_q - 1'b1;
    end else if (reverses) begin
      owner_q   <= !owner_q;
      burst_q   <= BURST_BITS'(INSTANT);
      turning_q <= INSTANT ? '0 : TURN_BITS'(TURNAROUND_CYCLES - 1);
    end else if (continues && !burst_over) begin
      burst_q <= burst_q + 1'b1;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni) begin : admits_one_flit_at_most
      assert (admit_o != 2'b11);
    end
  end
`endif

endmodule
