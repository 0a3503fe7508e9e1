// Turns the bursts of AR or AW into single beats without IDs, for an AXI4-Lite subordinate.
//
// It holds one burst until all of its beats are answered, and so knows the ID of each response. Exclusive
// accesses become normal ones, whose OKAY tells the manager that the subordinate has no such support.
module cubenoc_burst_splitter #(
    parameter  int ID_BITS      = 8,
    parameter  int ADDRESS_BITS = 32,
    parameter  int USER_BITS    = 1,
    localparam int REQUEST_BITS = cubenoc_pkg::request_bits(ID_BITS, ADDRESS_BITS, USER_BITS)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    valid_i,
    input  logic [REQUEST_BITS-1:0] request_i,
    output logic                    ready_o,
    output logic                    valid_o,
    output logic [REQUEST_BITS-1:0] request_o,
    input  logic                    ready_i,

    // The response on the subordinate's pins, and whether it is being taken.
    input  logic [1:0]              response_i,
    input  logic                    answered_i,
    output logic [ID_BITS-1:0]      id_o,
    output logic                    last_o,
    // The worst of this response and the burst's earlier ones.
    output logic [1:0]              worst_o
);

  localparam int PAGE_LSB = cubenoc_pkg::PAGE_LSB;

  // Downwards: user, region, qos, prot and cache.
  logic [USER_BITS+14:0] attributes_q;
  logic [1:0] burst_q, worst_q;
  logic [2:0] size_q;
  logic [7:0] len_q, sent_q, answered_q;
  logic [ADDRESS_BITS-1:0] address_q;
  logic [31:0] next_offset;
  logic busy_q, unused_bits;

  assign ready_o = !busy_q;
  assign request_o = {attributes_q, 1'b0, cubenoc_pkg::BURST_INCR, size_q, 8'd0, address_q, ID_BITS'(0)};
  assign next_offset = cubenoc_pkg::beat_offset(32'(address_q[PAGE_LSB-1:0]), 32'(len_q), 32'(size_q), burst_q, 1);
  assign last_o = answered_q == len_q;
  assign worst_o = worst_q | response_i;
  assign unused_bits = ^{next_offset[31:PAGE_LSB], request_i[ID_BITS+ADDRESS_BITS+13]};

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {busy_q, valid_o} <= '0;
    end else if (!busy_q) begin
      {busy_q, valid_o} <= {2{valid_i}};
    end else begin
      if (ready_i && sent_q == len_q) valid_o <= 1'b0;
      if (answered_i && last_o) busy_q <= 1'b0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!busy_q && valid_i) begin
      attributes_q <= request_i[REQUEST_BITS-1-:USER_BITS+15];
      {burst_q, size_q, len_q, address_q, id_o} <= request_i[ID_BITS+ADDRESS_BITS+12:0];
      {sent_q, answered_q, worst_q} <= '0;
    end
    if (valid_o && ready_i) {sent_q, address_q[PAGE_LSB-1:0]} <= {sent_q + 1'b1, next_offset[PAGE_LSB-1:0]};
    if (answered_i) {answered_q, worst_q} <= {answered_q + 1'b1, worst_o};
  end

endmodule
