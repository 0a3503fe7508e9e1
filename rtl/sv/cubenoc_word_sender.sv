// Offers words to one queue of a network interface, and writes their headers.
//
// A word lies in a flit's payload and sideband, or is cut into FLITS flits. The sideband's top bit
// marks a *short* word, such as a request, which always takes one flit.
module cubenoc_word_sender #(
    parameter  int WORD_BITS     = 146,
    parameter  int FLITS         = 1,
    parameter  int ENDPOINTS     = 16,
    parameter  int HEADER_BITS   = 37,
    parameter  int PAYLOAD_BITS  = 128,
    parameter  int SOURCE_LSB    = 12,
    parameter  int SIDEBAND_BITS = 19,
    localparam int TARGET_BITS   = cubenoc_pkg::index_bits(ENDPOINTS)
) (
    input  logic                            clk_i,
    input  logic                            rst_ni,
    // Straps: this endpoint's number, and for each endpoint the header below `source` that leads there.
    input  logic [TARGET_BITS-1:0]          number_i,
    input  logic [ENDPOINTS*SOURCE_LSB-1:0] routes_i,

    input  logic                            valid_i,
    input  logic [WORD_BITS-1:0]            word_i,
    input  logic                            short_i,
    // The word ends its packet.
    input  logic                            ends_i,
    input  logic [TARGET_BITS-1:0]          target_i,
    output logic                            ready_o,

    output logic                            offer_valid_o,
    output logic [HEADER_BITS-1:0]          offer_header_o,
    output logic [PAYLOAD_BITS-1:0]         offer_payload_o,
    input  logic                            offer_taken_i
);

  localparam int BODY_BITS = PAYLOAD_BITS + SIDEBAND_BITS - 1;
  localparam int INDEX_BITS = cubenoc_pkg::index_bits(FLITS);

  logic [INDEX_BITS-1:0] sent_q;
  logic [FLITS*BODY_BITS-1:0] bodies;
  logic [SIDEBAND_BITS-1:0] sideband;
  logic [SOURCE_LSB-1:0] route;
  logic ends_word;

  assign bodies = (FLITS * BODY_BITS)'(word_i);
  assign ends_word = short_i || sent_q == INDEX_BITS'(FLITS - 1);
  assign {sideband, offer_payload_o} = {short_i, bodies[32'(sent_q)*BODY_BITS+:BODY_BITS]};
  assign route = routes_i[32'(target_i)*SOURCE_LSB+:SOURCE_LSB] |
      SOURCE_LSB'(ends_i && ends_word) << cubenoc_pkg::LAST;

  assign offer_valid_o = valid_i;
  assign offer_header_o = {sideband, (HEADER_BITS - SIDEBAND_BITS)'({number_i, route})};
  assign ready_o = offer_taken_i && ends_word;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) sent_q <= '0;
    else if (offer_taken_i) sent_q <= ends_word ? '0 : sent_q + 1'b1;
  end

endmodule
