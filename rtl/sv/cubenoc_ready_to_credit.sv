// Leads a valid/ready output into a link with credits.
//
// A VC is ready while it has a credit. A flit that is taken is on the link in the next cycle, since
// the outputs of a part with credits must come from registers.
module cubenoc_ready_to_credit #(
    parameter  int VCS          = 4,
    parameter  int BUFFER_FLITS = 8,
    parameter  int FLIT_BITS    = 32,
    localparam int VC_BITS      = cubenoc_pkg::index_bits(VCS)
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,

    input  logic                 flit_valid_i,
    input  logic [VC_BITS-1:0]   flit_vc_i,
    input  logic [FLIT_BITS-1:0] flit_i,
    // A bit for each VC. A sender with one ready for all VCs takes that of the VC that it offers.
    output logic [VCS-1:0]       flit_ready_o,

    output logic                 flit_valid_o,
    output logic [VC_BITS-1:0]   flit_vc_o,
    output logic [FLIT_BITS-1:0] flit_o,
    input  logic                 credit_valid_i,
    input  logic [VC_BITS-1:0]   credit_vc_i
);

  logic taken;
  logic [VCS*$clog2(BUFFER_FLITS+1)-1:0] unused_credits;

  assign taken = flit_valid_i && flit_ready_o[flit_vc_i];

  cubenoc_credit_counter #(.VCS(VCS), .BUFFER_FLITS(BUFFER_FLITS)) u_credits (
      .clk_i,
      .rst_ni,
      .spend_i     (taken),
      .spend_vc_i  (flit_vc_i),
      .credit_valid_i,
      .credit_vc_i,
      .has_credit_o(flit_ready_o),
      .credits_o   (unused_credits)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) flit_valid_o <= 1'b0;
    else flit_valid_o <= taken;
  end

  always_ff @(posedge clk_i) begin
    if (taken) begin
      flit_vc_o <= flit_vc_i;
      flit_o <= flit_i;
    end
  end

endmodule
