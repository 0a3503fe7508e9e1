// Makes one packet of each write of a manager: the request as a short word, and then the data.
//
// It takes no W before that write's AW, which AXI allows. The data of a request with an error is dropped,
// and the request then waits for its answer from the bridge.
module cubenoc_write_gatherer #(
    parameter  int REQUEST_BITS = 66,
    parameter  int BEAT_BITS    = 145,
    parameter  int BEATS        = 1,
    parameter  int BURST_BEATS  = 256,
    parameter  int TARGET_BITS  = 4,
    localparam int W_BITS       = cubenoc_pkg::packed_bits(BEATS, BEAT_BITS),
    localparam int WORD_BITS    = 1 + cubenoc_pkg::larger(REQUEST_BITS, W_BITS)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    // From a cubenoc_request_gate.
    input  logic                    valid_i,
    input  logic [REQUEST_BITS-1:0] request_i,
    input  logic [TARGET_BITS-1:0]  target_i,
    input  logic                    error_i,
    output logic                    take_o,
    // The request's error can be answered, and it is.
    output logic                    refuse_o,
    input  logic                    refused_i,

    input  logic                    beat_valid_i,
    input  logic [BEAT_BITS-1:0]    beat_i,
    input  logic                    beat_last_i,
    output logic                    beat_ready_o,

    output logic                    valid_o,
    output logic [WORD_BITS-1:0]    word_o,
    output logic                    short_o,
    output logic                    ends_o,
    output logic [TARGET_BITS-1:0]  target_o,
    input  logic                    ready_i
);

  // The request is in the queue; its last beat has been taken.
  logic begun_q, ended_q;
  logic begins, wants_beat, packer_ready, has_word, ends, has_room, unused_key;
  logic [W_BITS-1:0] beats;

  assign begins = valid_i && !error_i && !begun_q;
  assign wants_beat = begun_q && !ended_q;
  assign beat_ready_o = valid_i && error_i ? !ended_q : wants_beat && packer_ready;
  assign refuse_o = ended_q && !begun_q;
  assign take_o = refused_i || (has_word && ends && has_room);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {begun_q, ended_q} <= '0;
    end else begin
      begun_q <= !take_o && (begun_q || (begins && has_room));
      ended_q <= !take_o && (ended_q || (beat_valid_i && beat_ready_o && beat_last_i));
    end
  end

  cubenoc_beat_packer #(.BEATS(BEATS), .BEAT_BITS(BEAT_BITS)) u_packer (
      .valid_i(beat_valid_i && wants_beat),
      .last_i (beat_last_i),
      .key_i  (1'b0),
      .ready_o(packer_ready),
      .valid_o(has_word),
      .beats_o(beats),
      .last_o (ends),
      .key_o  (unused_key),
      .ready_i(has_room),
      .*
  );

  cubenoc_packet_queue #(
      .DEPTH((BURST_BEATS + BEATS - 1) / BEATS), .DATA_BITS(1 + TARGET_BITS + WORD_BITS)
  ) u_packets (
      .valid_i(begins || has_word),
      .data_i ({begins, target_i, begins ? WORD_BITS'({1'b1, request_i}) : WORD_BITS'({ends, beats})}),
      .ends_i (!begins && ends),
      .ready_o(has_room),
      .data_o ({short_o, target_o, word_o}),
      .*
  );

endmodule
