// Takes a manager's AR or AW channel, decodes each address, and shows a request once its ID allows it.
//
// The request that it shows has its address relative to its region. One that no region holds has the
// error DECERR, and one of more than BURST_BEATS beats has SLVERR. The bridge answers those itself, and
// so counts as one more target.
module cubenoc_request_gate #(
    parameter  int ID_BITS      = 4,
    parameter  int ADDRESS_BITS = 32,
    parameter  int USER_BITS    = 1,
    parameter  int OUTSTANDING  = 16,
    parameter  int BURST_BEATS  = 256,
    parameter  int TARGET_BITS  = 4,
    parameter  int REGIONS      = 1,
    parameter  logic [REGIONS*(ADDRESS_BITS-cubenoc_pkg::PAGE_LSB)-1:0] FIRST_PAGES = '0,
    parameter  logic [REGIONS*(ADDRESS_BITS-cubenoc_pkg::PAGE_LSB)-1:0] LAST_PAGES  = '0,
    parameter  logic [REGIONS*TARGET_BITS-1:0]                          TARGETS     = '0,
    localparam int REQUEST_BITS = cubenoc_pkg::request_bits(ID_BITS, ADDRESS_BITS, USER_BITS)
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    valid_i,
    input  logic [REQUEST_BITS-1:0] request_i,
    output logic                    ready_o,

    output logic                    valid_o,
    output logic [REQUEST_BITS-1:0] request_o,
    output logic [TARGET_BITS-1:0]  target_o,
    // RESP_OKAY for a request that goes into the network.
    output logic [1:0]              error_o,
    input  logic                    take_i,

    // The manager takes the last response of a transaction.
    input  logic                    close_i,
    input  logic [ID_BITS-1:0]      close_id_i
);

  localparam int PAGE_BITS = ADDRESS_BITS - cubenoc_pkg::PAGE_LSB;
  localparam int PAGE = ID_BITS + cubenoc_pkg::PAGE_LSB;
  localparam int LEN = ID_BITS + ADDRESS_BITS;

  logic [PAGE_BITS-1:0] page;
  logic [TARGET_BITS-1:0] target;
  logic [1:0] error;
  logic mapped, waiting, allowed;

  cubenoc_address_decoder #(
      .REGIONS(REGIONS), .PAGE_BITS(PAGE_BITS), .TARGET_BITS(TARGET_BITS),
      .FIRST_PAGES(FIRST_PAGES), .LAST_PAGES(LAST_PAGES), .TARGETS(TARGETS)
  ) u_decoder (
      .page_i  (request_i[PAGE+:PAGE_BITS]),
      .mapped_o(mapped),
      .target_o(target),
      .page_o  (page)
  );

  assign error = !mapped ? cubenoc_pkg::RESP_DECERR :
      32'(request_i[LEN+:8]) >= BURST_BEATS ? cubenoc_pkg::RESP_SLVERR : cubenoc_pkg::RESP_OKAY;

  cubenoc_stage #(.DATA_BITS(2 + TARGET_BITS + REQUEST_BITS)) u_stage (
      .data_i ({error, target, request_i[REQUEST_BITS-1:LEN], page, request_i[PAGE-1:0]}),
      .valid_o(waiting),
      .data_o ({error_o, target_o, request_o}),
      .ready_i(take_i),
      .*
  );

  cubenoc_id_tracker #(.OUTSTANDING(OUTSTANDING), .ID_BITS(ID_BITS), .TARGET_BITS(1 + TARGET_BITS)) u_ids (
      .id_i     (request_o[ID_BITS-1:0]),
      .target_i ({error_o[1], target_o}),
      .allowed_o(allowed),
      .open_i   (take_i),
      .*
  );

  assign valid_o = waiting && allowed;

endmodule
