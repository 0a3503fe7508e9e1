// Gathers up to BEATS narrow beats into one word, so that a narrow port does not leave most of each
// flit empty. With BEATS = 1 it is a wire.
//
// A word leaves when it is full, when it has the last beat of a burst, or when a beat with another key
// comes. `ready_o` depends on no input but `ready_i`, which must come from a register.
module cubenoc_beat_packer #(
    parameter  int BEATS       = 4,
    parameter  int BEAT_BITS   = 32,
    parameter  int KEY_BITS    = 1,
    localparam int PACKED_BITS = cubenoc_pkg::packed_bits(BEATS, BEAT_BITS)
) (
    input  logic                   clk_i,
    input  logic                   rst_ni,
    input  logic                   valid_i,
    input  logic [BEAT_BITS-1:0]   beat_i,
    input  logic                   last_i,
    input  logic [KEY_BITS-1:0]    key_i,
    output logic                   ready_o,
    output logic                   valid_o,
    output logic [PACKED_BITS-1:0] beats_o,
    output logic                   last_o,
    output logic [KEY_BITS-1:0]    key_o,
    input  logic                   ready_i
);

  if (BEATS == 1) begin : g_wire
    logic unused_clock;

    assign unused_clock = clk_i ^ rst_ni;
    assign {valid_o, beats_o, last_o, key_o} = {valid_i, beat_i, last_i, key_i};
    assign ready_o = ready_i;
  end else begin : g_gather
    localparam int INDEX_BITS = $clog2(BEATS);

    logic [BEATS*BEAT_BITS-1:0] beats_q;
    // The place of the newest beat, and that of the beat on the pins.
    logic [INDEX_BITS-1:0] newest_q, place;
    logic begun_q, push;

    assign valid_o = begun_q && (last_o || newest_q == INDEX_BITS'(BEATS - 1) || (valid_i && key_i != key_o));
    assign beats_o = {newest_q, beats_q};
    assign ready_o = !begun_q || ready_i;
    assign push = valid_i && ready_o;
    assign place = begun_q && !valid_o ? newest_q + 1'b1 : '0;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) begun_q <= 1'b0;
      else begun_q <= push || (begun_q && !(valid_o && ready_i));
    end

    always_ff @(posedge clk_i) begin
      if (push) begin
        for (int b = 0; b < BEATS; b++) begin
          if (place == INDEX_BITS'(b)) beats_q[b*BEAT_BITS+:BEAT_BITS] <= beat_i;
        end
        {newest_q, last_o, key_o} <= {place, last_i, key_i};
      end
    end
  end

endmodule
