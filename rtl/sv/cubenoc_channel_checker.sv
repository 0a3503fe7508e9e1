// Holds one channel of AXI4 or AXI4-Stream to the rules of the handshake, in any simulator. A broken
// rule ends the simulation with $fatal, and the message has the checker's path.
//
// No single cycle shows that VALID waits for READY. The checker reports it when a transfer is owed, and
// both have been low for PATIENCE cycles. With a PATIENCE of 0 it never does.
module cubenoc_channel_checker #(
    parameter int DATA_BITS = 8,
    // So many of the lowest bits may be unknown: the data itself, and the user signal.
    parameter int FREE_BITS = 0,
    parameter int PATIENCE  = 100000
) (
    input logic                 clk_i,
    input logic                 rst_ni,
    input logic                 valid_i,
    input logic                 ready_i,
    input logic [DATA_BITS-1:0] data_i,
    input logic                 owed_i
);

`ifndef SYNTHESIS
  logic fresh_q, refused_q;
  logic [DATA_BITS-1:0] refused_data_q;
  int waited_q;

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      {fresh_q, refused_q} <= 2'b10;
      waited_q <= 0;
    end else begin
      if ((valid_i ^ valid_i) !== 1'b0 || (ready_i ^ ready_i) !== 1'b0)
        $fatal(1, "FAIL: %m: VALID or READY is unknown");
      else if (valid_i && ((data_i ^ data_i) >> FREE_BITS) !== '0)
        $fatal(1, "FAIL: %m: a control signal is unknown while VALID is high");
      else if (fresh_q && valid_i) $fatal(1, "FAIL: %m: VALID is high at the end of the reset");
      else if (refused_q && !valid_i) $fatal(1, "FAIL: %m: VALID falls before READY");
      else if (refused_q && data_i !== refused_data_q)
        $fatal(1, "FAIL: %m: the payload changes while VALID waits for READY");
      else if (PATIENCE > 0 && waited_q == PATIENCE)
        $fatal(1, "FAIL: %m: a transfer is owed, but VALID has waited for READY for %0d cycles", PATIENCE);
      {fresh_q, refused_q} <= {1'b0, valid_i && !ready_i};
      refused_data_q <= data_i;
      waited_q <= owed_i && !valid_i && !ready_i ? waited_q + 1 : 0;
    end
  end
`endif

endmodule
