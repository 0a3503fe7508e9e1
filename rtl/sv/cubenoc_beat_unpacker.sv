// Hands out the beats of a word of cubenoc_beat_packer, one at a time. It keeps no copy, so the word
// stays on its pins until `ready_o`. With BEATS = 1 it is a wire.
module cubenoc_beat_unpacker #(
    parameter  int BEATS       = 4,
    parameter  int BEAT_BITS   = 32,
    localparam int PACKED_BITS = cubenoc_pkg::packed_bits(BEATS, BEAT_BITS)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic [PACKED_BITS-1:0] beats_i,
    input  logic                   last_i,
    // The word's last beat is being taken.
    output logic                   ready_o,
    output logic [BEAT_BITS-1:0]   beat_o,
    output logic                   last_o,
    input  logic                   take_i
);

  if (BEATS == 1) begin : g_wire
    logic unused_clock;

    assign unused_clock = clk_i ^ rst_ni;
    assign {beat_o, last_o, ready_o} = {beats_i, last_i, take_i};
  end else begin : g_count
    localparam int INDEX_BITS = $clog2(BEATS);

    logic [INDEX_BITS-1:0] place_q;
    logic ends_word;

    assign ends_word = place_q == beats_i[PACKED_BITS-1-:INDEX_BITS];
    assign beat_o = beats_i[32'(place_q)*BEAT_BITS+:BEAT_BITS];
    assign last_o = last_i && ends_word;
    assign ready_o = take_i && ends_word;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) place_q <= '0;
      else if (take_i) place_q <= ends_word ? '0 : place_q + 1'b1;
    end
  end

endmodule
