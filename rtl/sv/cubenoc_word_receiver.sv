// Puts the words of a cubenoc_word_sender together again, and stalls the network interface while it
// has no place for one. The virtual network has whole packets, so a word's flits come in a row.
module cubenoc_word_receiver #(
    parameter  int WORD_BITS     = 146,
    parameter  int FLITS         = 1,
    parameter  int ENDPOINTS     = 16,
    parameter  int HEADER_BITS   = 37,
    parameter  int PAYLOAD_BITS  = 128,
    parameter  int SOURCE_LSB    = 12,
    parameter  int SIDEBAND_BITS = 19,
    localparam int TARGET_BITS   = cubenoc_pkg::index_bits(ENDPOINTS)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    // Only the arrivals of this core and virtual network.
    input  logic                    arrival_valid_i,
    input  logic [HEADER_BITS-1:0]  arrival_header_i,
    input  logic [PAYLOAD_BITS-1:0] arrival_payload_i,
    output logic                    stall_o,

    output logic                    valid_o,
    output logic [WORD_BITS-1:0]    word_o,
    output logic                    short_o,
    output logic [TARGET_BITS-1:0]  source_o,
    input  logic                    ready_i
);

  localparam int BODY_BITS = PAYLOAD_BITS + SIDEBAND_BITS - 1;

  logic [BODY_BITS-1:0] body;
  logic [FLITS*BODY_BITS-1:0] bodies;
  logic [TARGET_BITS-1:0] source;
  logic is_short, ends_word, has_room, unused_bits;

  assign {is_short, body} = {arrival_header_i[HEADER_BITS-1-:SIDEBAND_BITS], arrival_payload_i};
  assign source = ENDPOINTS > 1 ? arrival_header_i[SOURCE_LSB+:TARGET_BITS] : '0;
  assign unused_bits = ^{arrival_header_i, bodies};

  if (FLITS == 1) begin : g_one_flit
    assign bodies = body;
    assign ends_word = 1'b1;
  end else begin : g_gather
    localparam int INDEX_BITS = $clog2(FLITS);

    logic [INDEX_BITS-1:0] arrived_q;
    logic [(FLITS-1)*BODY_BITS-1:0] earlier_q;

    assign ends_word = is_short || arrived_q == INDEX_BITS'(FLITS - 1);
    assign bodies = {body, earlier_q} >> (is_short ? (FLITS - 1) * BODY_BITS : 0);

    always_ff @(posedge clk_i) begin
      if (!rst_ni) arrived_q <= '0;
      else if (arrival_valid_i) arrived_q <= ends_word ? '0 : arrived_q + 1'b1;
    end

    always_ff @(posedge clk_i) begin
      if (arrival_valid_i) earlier_q <= ((FLITS - 1) * BODY_BITS)'({body, earlier_q} >> BODY_BITS);
    end
  end

  cubenoc_stage #(.DATA_BITS(1 + TARGET_BITS + WORD_BITS)) u_stage (
      .valid_i(arrival_valid_i && ends_word),
      .data_i ({is_short, source, bodies[WORD_BITS-1:0]}),
      .ready_o(has_room),
      .data_o ({short_o, source_o, word_o}),
      .*
  );

  assign stall_o = !has_room;

endmodule
