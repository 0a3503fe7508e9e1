// A fast producer and a slow consumer on a 4x4 mesh. The consumer's pace holds the producer back.
#include <cubenoc/network.hpp>

#include <iostream>

SC_MODULE(Producer) {
    cubenoc::CorePort port{"port"};
    SC_CTOR(Producer) { SC_THREAD(produce); }
    void produce() {
        for (int number = 0; number < 100; ++number) {
            port->send({cubenoc::CoreId{15}, std::vector(256, static_cast<std::byte>(number))});
        }
        std::cout << sc_core::sc_time_stamp() << ": the producer is done\n";
    }
};

SC_MODULE(Consumer) {
    cubenoc::CorePort port{"port"};
    SC_CTOR(Consumer) { SC_THREAD(consume); }
    void consume() {
        for (int number = 0; number < 100; ++number) {
            const cubenoc::CoreMessage message = port->receive();
            sc_assert(message.data == std::vector(256, static_cast<std::byte>(number)));
            wait(100, sc_core::SC_NS);
        }
        std::cout << sc_core::sc_time_stamp() << ": the consumer is done\n";
    }
};

int sc_main(int /*argc*/, char** /*argv*/) {
    const cubenoc::Design design = cubenoc::make_design(cubenoc::Topology(cubenoc::mesh({4, 4})));
    cubenoc::Network network("network", design, sc_core::sc_time(1, sc_core::SC_NS));
    Producer producer("producer");
    Consumer consumer("consumer");
    producer.port(network.core(cubenoc::CoreId{0}));
    consumer.port(network.core(cubenoc::CoreId{15}));
    sc_core::sc_start();
    return 0;
}
