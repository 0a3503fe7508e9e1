// Holds the outputs of valid/ready ports to their rules, in any simulator.
//
// All its pins are inputs. They have the names of a router's own, so that `bind` can join them by
// `.*`. A broken rule ends the simulation with $fatal, and the message has the checker's path.
module cubenoc_ready_checker #(
    parameter  int PORTS        = 1,
    parameter  int VCS          = 1,
    parameter  int FLIT_BITS    = 32,
    // A flit that is offered must stay until it is taken.
    parameter  bit HOLDS_OFFERS = VCS == 1,
    localparam int VC_BITS      = VCS > 1 ? $clog2(VCS) : 1
) (
    input logic                       clk_i,
    input logic                       rst_ni,
    input logic [PORTS-1:0]           flit_valid_o,
    input logic [PORTS*VC_BITS-1:0]   flit_vc_o,
    input logic [PORTS*FLIT_BITS-1:0] flit_o,
    input logic [PORTS*VCS-1:0]       flit_ready_i
);

`ifndef SYNTHESIS
  for (genvar p = 0; p < PORTS; p++) begin : g_port
    logic [VC_BITS-1:0] vc;
    logic [VC_BITS+FLIT_BITS-1:0] offer, refused_offer_q;
    logic refused_q;

    assign vc = flit_vc_o[p*VC_BITS+:VC_BITS];
    assign offer = {vc, flit_o[p*FLIT_BITS+:FLIT_BITS]};

    always @(posedge clk_i) begin
      refused_q <= rst_ni && flit_valid_o[p] && !flit_ready_i[p*VCS+32'(vc)];
      refused_offer_q <= offer;
      if (rst_ni) begin
        if (flit_valid_o[p] !== 1'b0 && flit_valid_o[p] !== 1'b1)
          $fatal(1, "FAIL: %m: valid is unknown");
        if (flit_valid_o[p] && (32'(vc) < VCS) !== 1'b1)
          $fatal(1, "FAIL: %m: a flit is offered on a VC that does not exist");
        if (HOLDS_OFFERS && refused_q && !(flit_valid_o[p] && offer === refused_offer_q))
          $fatal(1, "FAIL: %m: an offer is withdrawn or changed before it is taken");
      end
    end
  end
`endif

endmodule
