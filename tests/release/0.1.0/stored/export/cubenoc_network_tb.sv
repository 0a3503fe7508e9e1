// Tests cubenoc_network, and prints PASS or FAIL. `cubenoc export` wrote it.
module cubenoc_network_tb;

  localparam int HEADER_BITS = 31;
  localparam int PAYLOAD_BITS = 32;
  localparam int QUEUES = 2;
  localparam int SINKS = 2;
  localparam int STALLS = 2;

  // Header, queue, first sink, flits and cycle of delivery; the last message comes first.
  wire [64*(HEADER_BITS+4*32)-1:0] messages = {
    {31'h00000fc0, 32'd1, 32'd0, 32'd1, 32'd425},
    {31'h00000f50, 32'd1, 32'd0, 32'd2, 32'd410},
    {31'h00000ef0, 32'd1, 32'd1, 32'd16, 32'd373},
    {31'h00000e60, 32'd1, 32'd1, 32'd1, 32'd344},
    {31'h00000dc0, 32'd1, 32'd0, 32'd2, 32'd388},
    {31'h00000d40, 32'd1, 32'd0, 32'd16, 32'd403},
    {31'h00000cd0, 32'd1, 32'd0, 32'd3, 32'd344},
    {31'h00000c70, 32'd1, 32'd1, 32'd10, 32'd309},
    {31'h00000bd0, 32'd1, 32'd0, 32'd15, 32'd338},
    {31'h00000b50, 32'd1, 32'd0, 32'd5, 32'd331},
    {31'h00000ac0, 32'd1, 32'd0, 32'd10, 32'd306},
    {31'h00000a70, 32'd1, 32'd1, 32'd7, 32'd252},
    {31'h000009d0, 32'd1, 32'd0, 32'd4, 32'd271},
    {31'h00000950, 32'd1, 32'd0, 32'd9, 32'd273},
    {31'h000008f0, 32'd1, 32'd1, 32'd2, 32'd239},
    {31'h00000840, 32'd1, 32'd0, 32'd5, 32'd236},
    {31'h000007e0, 32'd1, 32'd1, 32'd8, 32'd237},
    {31'h00000740, 32'd1, 32'd0, 32'd13, 32'd220},
    {31'h000006c0, 32'd1, 32'd0, 32'd3, 32'd196},
    {31'h00000660, 32'd1, 32'd1, 32'd6, 32'd198},
    {31'h000005d0, 32'd1, 32'd0, 32'd10, 32'd190},
    {31'h00000560, 32'd1, 32'd1, 32'd15, 32'd186},
    {31'h000004c0, 32'd1, 32'd0, 32'd5, 32'd148},
    {31'h00000460, 32'd1, 32'd1, 32'd13, 32'd145},
    {31'h000003e0, 32'd1, 32'd1, 32'd15, 32'd123},
    {31'h00000340, 32'd1, 32'd0, 32'd6, 32'd103},
    {31'h000002e0, 32'd1, 32'd1, 32'd13, 32'd84},
    {31'h00000240, 32'd1, 32'd0, 32'd7, 32'd82},
    {31'h000001d0, 32'd1, 32'd0, 32'd5, 32'd62},
    {31'h00000150, 32'd1, 32'd0, 32'd8, 32'd63},
    {31'h000000c0, 32'd1, 32'd0, 32'd13, 32'd52},
    {31'h00000040, 32'd1, 32'd0, 32'd9, 32'd31},
    {31'h00000fa0, 32'd0, 32'd1, 32'd3, 32'd416},
    {31'h00000f00, 32'd0, 32'd0, 32'd8, 32'd429},
    {31'h00000e90, 32'd0, 32'd0, 32'd5, 32'd423},
    {31'h00000e10, 32'd0, 32'd0, 32'd2, 32'd407},
    {31'h00000d80, 32'd0, 32'd0, 32'd14, 32'd406},
    {31'h00000d00, 32'd0, 32'd0, 32'd14, 32'd362},
    {31'h00000c90, 32'd0, 32'd0, 32'd3, 32'd337},
    {31'h00000c20, 32'd0, 32'd1, 32'd2, 32'd330},
    {31'h00000ba0, 32'd0, 32'd1, 32'd17, 32'd328},
    {31'h00000b00, 32'd0, 32'd0, 32'd6, 32'd318},
    {31'h00000aa0, 32'd0, 32'd1, 32'd15, 32'd300},
    {31'h00000a00, 32'd0, 32'd0, 32'd15, 32'd293},
    {31'h00000980, 32'd0, 32'd0, 32'd16, 32'd263},
    {31'h00000920, 32'd0, 32'd1, 32'd13, 32'd236},
    {31'h00000890, 32'd0, 32'd0, 32'd4, 32'd204},
    {31'h00000830, 32'd0, 32'd1, 32'd6, 32'd215},
    {31'h00000780, 32'd0, 32'd0, 32'd6, 32'd197},
    {31'h00000700, 32'd0, 32'd0, 32'd11, 32'd180},
    {31'h000006b0, 32'd0, 32'd1, 32'd3, 32'd197},
    {31'h00000600, 32'd0, 32'd0, 32'd9, 32'd154},
    {31'h00000580, 32'd0, 32'd0, 32'd3, 32'd153},
    {31'h00000520, 32'd0, 32'd1, 32'd11, 32'd191},
    {31'h000004b0, 32'd0, 32'd1, 32'd1, 32'd147},
    {31'h00000400, 32'd0, 32'd0, 32'd9, 32'd126},
    {31'h000003a0, 32'd0, 32'd1, 32'd13, 32'd160},
    {31'h00000310, 32'd0, 32'd0, 32'd15, 32'd123},
    {31'h00000280, 32'd0, 32'd0, 32'd8, 32'd85},
    {31'h00000230, 32'd0, 32'd1, 32'd8, 32'd103},
    {31'h000001b0, 32'd0, 32'd1, 32'd16, 32'd71},
    {31'h00000120, 32'd0, 32'd1, 32'd17, 32'd49},
    {31'h00000090, 32'd0, 32'd0, 32'd3, 32'd30},
    {31'h00000000, 32'd0, 32'd0, 32'd8, 32'd17}
  };

  logic clk = 1'b0, rst_n = 1'b0;
  logic [QUEUES-1:0] offer_valid, offer_taken;
  logic [QUEUES*HEADER_BITS-1:0] offer_header;
  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload;
  logic [STALLS-1:0] stall;
  logic [SINKS-1:0] arrival_valid;
  logic [SINKS*1-1:0] unused_arrival_vc;
  logic [SINKS*HEADER_BITS-1:0] arrival_header;
  logic [SINKS*PAYLOAD_BITS-1:0] arrival_payload;

  initial forever #1 clk = !clk;
  always @(posedge clk) rst_n <= 1'b1;

  cubenoc_network u_network (
      .clk_i(clk), .rst_ni(rst_n), .stall_i(stall),
      .offer_valid_i(offer_valid), .offer_header_i(offer_header),
      .offer_payload_i(offer_payload), .offer_taken_o(offer_taken),
      .arrival_valid_o(arrival_valid), .arrival_vc_o(unused_arrival_vc),
      .arrival_header_o(arrival_header), .arrival_payload_o(arrival_payload)
  );

  cubenoc_exerciser #(
      .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS),
      .QUEUES(QUEUES), .SINKS(SINKS), .STALLS(STALLS), .CORES(2), .CORE_PORTS(1),
      .SOURCE_BITS(1), .MESSAGE_BITS(8), .OFFSET_BITS(16),
      .ROUNDS(32), .LAST_CYCLE(429)
  ) u_exerciser (
      .clk_i(clk), .rst_ni(rst_n), .messages_i(messages), .stall_o(stall),
      .offer_valid_o(offer_valid), .offer_header_o(offer_header),
      .offer_payload_o(offer_payload), .offer_taken_i(offer_taken),
      .arrival_valid_i(arrival_valid), .arrival_header_i(arrival_header),
      .arrival_payload_i(arrival_payload)
  );

endmodule
