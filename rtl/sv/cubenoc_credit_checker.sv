// Holds a router with credits to rules 1 to 3 of the router contract, in any simulator.
//
// All its pins are inputs. They have the names of the router's own, so that `bind` can join them by
// `.*`. A broken rule ends the simulation with $fatal, and the message has the checker's path. The
// other rules are about a flit's contents and way, which a scoreboard checks at the cores.
module cubenoc_credit_checker #(
    parameter  int PORTS        = 5,
    parameter  int VCS          = 4,
    parameter  int VNETS        = 1,
    parameter  int TREES        = 0,
    parameter  int BUFFER_FLITS = 8,
    parameter  int HEADER_BITS  = 38,
    localparam int V            = VCS * VNETS + TREES,
    localparam int VC_BITS      = V > 1 ? $clog2(V) : 1
) (
    input logic                         clk_i,
    input logic                         rst_ni,
    input logic [PORTS-1:0]             flit_valid_i,
    input logic [PORTS*VC_BITS-1:0]     flit_vc_i,
    input logic [PORTS-1:0]             credit_valid_o,
    input logic [PORTS*VC_BITS-1:0]     credit_vc_o,
    input logic [PORTS-1:0]             flit_valid_o,
    input logic [PORTS*VC_BITS-1:0]     flit_vc_o,
    // Only `head` and `tail` count.
    /* verilator lint_off UNUSEDSIGNAL */
    input logic [PORTS*HEADER_BITS-1:0] flit_header_o,
    /* verilator lint_on UNUSEDSIGNAL */
    input logic [PORTS-1:0]             credit_valid_i,
    input logic [PORTS*VC_BITS-1:0]     credit_vc_i
);

`ifndef SYNTHESIS
  // The most cycles for which a router may owe the credit of a flit that has left, and return none.
  localparam int GRACE_CYCLES = 64 + V * BUFFER_FLITS;

  // The checker is a program, not hardware.
  /* verilator lint_off BLKSEQ */
  // By port and VC: the credits that the router holds, those that it owes, and whether a packet is
  // part way out.
  int held[PORTS*V], owed[PORTS*V];
  logic within_packet[PORTS*V];
  // Of all ports together. With trees, flits fork and join, so `flits_inside` says nothing.
  int all_owed, flits_inside, overdue_cycles;

  function automatic int slot(input int port, input logic [PORTS*VC_BITS-1:0] vcs);
    slot = port * V + 32'(vcs[port*VC_BITS+:VC_BITS]);
  endfunction

  task automatic check_flit(input int port, input int at);
    if ((at < (port + 1) * V) !== 1'b1)
      $fatal(1, "FAIL: %m: port %0d sends on a VC that does not exist", port);
    if (held[at] == 0) $fatal(1, "FAIL: %m: port %0d sends without a credit (rule 1)", port);
    if (flit_header_o[port*HEADER_BITS] !== !within_packet[at])
      $fatal(1, "FAIL: %m: port %0d breaks the order of head, body and tail (rule 3)", port);
    held[at] = held[at] - 1;
    within_packet[at] = !flit_header_o[port*HEADER_BITS+1];
    flits_inside = flits_inside - 1;
  endtask

  task automatic check_credit(input int port, input int at);
    if ((at < (port + 1) * V && owed[at] > 0) !== 1'b1)
      $fatal(1, "FAIL: %m: port %0d returns a credit for no flit (rule 2)", port);
    owed[at] = owed[at] - 1;
    all_owed = all_owed - 1;
    overdue_cycles = 0;
  endtask

  always @(posedge clk_i) begin
    if (!rst_ni) begin
      for (int at = 0; at < PORTS * V; at++) begin
        held[at] = BUFFER_FLITS;
        owed[at] = 0;
        within_packet[at] = 1'b0;
      end
      all_owed = 0;
      flits_inside = 0;
      overdue_cycles = 0;
    end else begin
      if (^{flit_valid_o, credit_valid_o} === 1'bx) $fatal(1, "FAIL: %m: a valid is unknown");
      for (int p = 0; p < PORTS; p++) begin
        if (flit_valid_o[p]) check_flit(p, slot(p, flit_vc_o));
        if (credit_valid_o[p]) check_credit(p, slot(p, credit_vc_o));
        if (credit_valid_i[p]) held[slot(p, credit_vc_i)] = held[slot(p, credit_vc_i)] + 1;
        if (flit_valid_i[p]) begin
          owed[slot(p, flit_vc_i)] = owed[slot(p, flit_vc_i)] + 1;
          all_owed = all_owed + 1;
          flits_inside = flits_inside + 1;
        end
      end
      overdue_cycles = TREES == 0 && all_owed > flits_inside ? overdue_cycles + 1 : 0;
      if (overdue_cycles > GRACE_CYCLES) $fatal(1, "FAIL: %m: a credit is missing (rule 2)");
    end
  end
  /* verilator lint_on BLKSEQ */
`endif

endmodule
