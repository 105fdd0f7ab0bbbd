// The headers from C++. It leaves the stop to exit(). Usage: from-cxx FILE
#include <tickscope-linux.h>

int main(int argc, char **argv)
{
    if (argc != 2 || !tickscope_linux_start(argv[1], nullptr))
        return 1;
    TICKSCOPE_NAME(0, 1, "decode");
    TICKSCOPE_BEGIN(0, 1);
    TICKSCOPE_END(0, 1);
}
