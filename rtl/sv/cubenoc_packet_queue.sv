// Stores each packet whole before it lets the first word go.
//
// A packet holds a VC on every link of its way. If it could wait there for the rest of a burst, a slow
// core would block others, and a core that writes what it reads could deadlock with its own reads.
// A packet has at most DEPTH + 1 words.
module cubenoc_packet_queue #(
    parameter int DEPTH     = 16,
    parameter int DATA_BITS = 8
) (
    input  logic                 clk_i,
    input  logic                 rst_ni,
    input  logic                 valid_i,
    input  logic [DATA_BITS-1:0] data_i,
    input  logic                 ends_i,
    output logic                 ready_o,
    output logic                 valid_o,
    output logic [DATA_BITS-1:0] data_o,
    output logic                 ends_o,
    input  logic                 ready_i
);

  localparam int COUNT_BITS = $clog2(DEPTH + 4);

  // The packets whose last word is in the queue.
  logic [COUNT_BITS-1:0] whole_q;
  logic has_word;

  cubenoc_deep_queue #(.DEPTH(DEPTH), .DATA_BITS(1 + DATA_BITS)) u_words (
      .data_i ({ends_i, data_i}),
      .valid_o(has_word),
      .data_o ({ends_o, data_o}),
      .ready_i(ready_i && whole_q != '0),
      .*
  );

  assign valid_o = has_word && whole_q != '0;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      whole_q <= '0;
    end else begin
      whole_q <= whole_q + COUNT_BITS'(valid_i && ready_o && ends_i) -
          COUNT_BITS'(valid_o && ready_i && ends_o);
    end
  end

endmodule
