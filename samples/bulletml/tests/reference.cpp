#include "tests/reference.h"

// The other headers need this one first.
#include <bulletml/bulletmlparser.h>

#include <bulletml/bulletmlparser-tinyxml.h>
#include <bulletml/bulletmlrunner.h>

#include <exception>
#include <memory>

struct reference_pattern final : BulletMLParserTinyXML {
    using BulletMLParserTinyXML::BulletMLParserTinyXML;
};

namespace {

class HostedRunner final : public BulletMLRunner {
  public:
    template <class Source> HostedRunner(Source *source, const bml_host *game) : BulletMLRunner(source), host(game) {
    }

    static HostedRunner *from(bml_runner *handle) {
        return reinterpret_cast<HostedRunner *>(handle);
    }
    bml_runner *handle() {
        return reinterpret_cast<bml_runner *>(this);
    }
    // Never asks isEnd(), which turns true as soon as one of several top actions is over.
    void step(void *bullet) {
        user = bullet;
        run();
    }

    double getBulletDirection() override {
        return host->direction(user);
    }
    double getAimDirection() override {
        return host->aim(user);
    }
    double getBulletSpeed() override {
        return host->speed(user);
    }
    double getDefaultSpeed() override {
        return host->default_speed(user);
    }
    double getBulletSpeedX() override {
        return host->speed_x(user);
    }
    double getBulletSpeedY() override {
        return host->speed_y(user);
    }
    double getRank() override {
        return host->rank(user);
    }
    double getRand() override {
        return host->random(user);
    }
    int getTurn() override {
        return host->turn(user);
    }
    void doVanish() override {
        host->vanish(user);
    }
    void doChangeDirection(double direction) override {
        host->set_direction(user, direction);
    }
    void doChangeSpeed(double speed) override {
        host->set_speed(user, speed);
    }
    void doAccelX(double speed) override {
        host->set_speed_x(user, speed);
    }
    void doAccelY(double speed) override {
        host->set_speed_y(user, speed);
    }
    void createSimpleBullet(double direction, double speed) override {
        host->create_simple(user, direction, speed);
    }
    void createBullet(BulletMLState *state, double direction, double speed) override {
        host->create(user, (new HostedRunner(state, host))->handle(), direction, speed);
    }

  private:
    const bml_host *host;
    void *user = nullptr;
};

} // namespace

reference_pattern *reference_parse(const char *path) {
    try {
        auto pattern = std::make_unique<reference_pattern>(path);
        pattern->build();
        return pattern.release();
    } catch (const std::exception &) {
        return nullptr;
    }
}

void reference_discard(reference_pattern *pattern) {
    delete pattern;
}

bml_runner *reference_start(reference_pattern *pattern, const bml_host *host) {
    return (new HostedRunner(pattern, host))->handle();
}

bpk_result reference_step(bml_runner *runner, void *user, bpk_error * /*error*/) {
    try {
        HostedRunner::from(runner)->step(user);
        return BPK_OK;
    } catch (const std::exception &) {
        return BPK_ERROR_SOURCE;
    }
}

void reference_close(bml_runner *runner) {
    delete HostedRunner::from(runner);
}
