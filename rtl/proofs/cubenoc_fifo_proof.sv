// Each queue of a FIFO gives back exactly the data and tags that it was given, in their order. The
// reference is a shift register for each queue.
module cubenoc_fifo_proof #(
    parameter  bit LATE_READ = 1'b0,
    localparam int QUEUES    = 2,
    localparam int DEPTH     = 3,
    localparam int DATA_BITS = 4
) (
    input logic                 clk_i,
    input logic                 push_i,
    input logic                 push_queue_i,
    input logic [DATA_BITS-1:0] data_i,
    input logic                 tag_i,
    input logic                 pop_i,
    input logic                 pop_queue_i
);

  localparam int ENTRY_BITS = DATA_BITS + 1;

  logic rst_n = 1'b0;
  logic push, pop, popped_q;
  logic [QUEUES-1:0] full, empty, occupied, front_tags;
  logic [QUEUES*DATA_BITS-1:0] fronts;
  logic [DATA_BITS-1:0] pop_data, expected, expected_q;

  assign push = push_i && !full[push_queue_i];
  assign pop = pop_i && !empty[pop_queue_i];
  assign expected = fronts[pop_queue_i*DATA_BITS+:DATA_BITS];

  cubenoc_fifo #(
      .QUEUES(QUEUES), .DEPTH(DEPTH), .DATA_BITS(DATA_BITS), .TAG_BITS(1), .LATE_READ(LATE_READ)
  ) dut (
      .clk_i,
      .rst_ni      (rst_n),
      .push_i      (push),
      .push_queue_i,
      .push_data_i (data_i),
      .push_tag_i  (tag_i),
      .occupied_o  (occupied),
      .front_tags_o(front_tags),
      .pop_i       (pop),
      .pop_queue_i,
      .pop_data_o  (pop_data)
  );

  always_ff @(posedge clk_i) begin
    rst_n <= 1'b1;
    popped_q <= rst_n && pop;
    expected_q <= expected;
  end

  always_comb begin
    if (rst_n) begin
      knows_what_is_empty : assert (occupied == ~empty);
      keeps_the_data :
      assert (LATE_READ ? !popped_q || pop_data == expected_q : !pop || pop_data == expected);
    end
  end

  (* hierconn *) wire [1:0] \dut.read_slot_q[0] , \dut.read_slot_q[1] ;
  (* hierconn *) wire [1:0] \dut.write_slot_q[0] , \dut.write_slot_q[1] ;
  (* hierconn *) wire [DATA_BITS-1:0] \dut.u_memory.data_q[0] , \dut.u_memory.data_q[1] , \dut.u_memory.data_q[2] ;
  (* hierconn *) wire [DATA_BITS-1:0] \dut.u_memory.data_q[3] , \dut.u_memory.data_q[4] , \dut.u_memory.data_q[5] ;

  for (genvar q = 0; q < QUEUES; q++) begin : \dut.g_queue
    (* hierconn *) wire \tags_q[0] , \tags_q[1] , \tags_q[2] ;
    wire [DEPTH-1:0] tags = {\tags_q[2] , \tags_q[1] , \tags_q[0] };
    wire [1:0] read_slot = q == 0 ? \dut.read_slot_q[0] : \dut.read_slot_q[1] ;
    wire [1:0] write_slot = q == 0 ? \dut.write_slot_q[0] : \dut.write_slot_q[1] ;
    wire [DEPTH*DATA_BITS-1:0] data = q == 0 ? {\dut.u_memory.data_q[2] , \dut.u_memory.data_q[1] , \dut.u_memory.data_q[0] } :
                                               {\dut.u_memory.data_q[5] , \dut.u_memory.data_q[4] , \dut.u_memory.data_q[3] };

    logic [DEPTH*ENTRY_BITS-1:0] entries_d, entries_q;
    logic [1:0] count_d, count_q;

    always_comb begin
      entries_d = entries_q;
      count_d   = count_q;
      if (push && push_queue_i == q) begin
        entries_d[count_q*ENTRY_BITS+:ENTRY_BITS] = {tag_i, data_i};
        count_d = count_d + 1'b1;
      end
      if (pop && pop_queue_i == q) begin
        entries_d = entries_d >> ENTRY_BITS;
        count_d   = count_d - 1'b1;
      end
    end

    always_ff @(posedge clk_i) begin
      entries_q <= entries_d;
      count_q   <= rst_n ? count_d : '0;
    end

    assign full[q] = count_q == DEPTH;
    assign empty[q] = count_q == '0;
    assign fronts[q*DATA_BITS+:DATA_BITS] = entries_q[DATA_BITS-1:0];

    // The first of these is a promise. The induction needs the rest: where each entry lies.
    always_comb begin
      if (rst_n) begin
        assert (empty[q] || front_tags[q] == entries_q[DATA_BITS]);
        assert (read_slot < DEPTH);
        for (int slot = 0; slot < DEPTH; slot++) begin
          for (int place = 0; place <= DEPTH; place++) begin
            if (read_slot == (slot + DEPTH - place) % DEPTH) begin
              if (count_q == place) assert (write_slot == slot);
              if (count_q > place) begin
                assert ({tags[slot], data[slot*DATA_BITS+:DATA_BITS]} ==
                        entries_q[place%DEPTH*ENTRY_BITS+:ENTRY_BITS]);
              end
            end
          end
        end
      end
    end
  end

endmodule
