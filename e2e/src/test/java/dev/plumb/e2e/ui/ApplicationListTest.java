package dev.plumb.e2e.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plumb.e2e.AppProbe;
import dev.plumb.e2e.Docs;
import dev.plumb.e2e.Scene;
import java.util.Map;
import org.junit.jupiter.api.Test;

@BrowserTest
class ApplicationListTest {
    @Test
    void theListIsLiveKeepsItsFiltersInTheAddressAndOutlivesARestart(Scene shared) {
        Scene scene = shared.isolated();
        scene.engine().start();
        Browser browser = Browser.admin(scene).see("main", "No applications yet");
        scene.repo().commit(Map.of("cart/a.yaml", Docs.configMap("cart"), "search/a.yaml", Docs.configMap("search")));
        scene.create(scene.application("cart").named("cart").label("team", "shop"));
        AppProbe search =
                scene.create(scene.application("search").named("search").manual());
        browser.seeExactly("a.name", "cart", "search").see(".summary", "Synced 1 OutOfSync 1");

        browser.click(".figure", "OutOfSync").seeExactly("a.name", "search");
        assertThat(browser.address()).isEqualTo("/applications?sync=OutOfSync");
        browser.back().type("[name=label]", "team=shop").seeExactly("a.name", "cart");
        browser.open(browser.address()).seeExactly("a.name", "cart");
        browser.open("/applications?project=other")
                .click("button", "Clear the filters")
                .see("a.name", "cart");

        browser.press("/sea").seeExactly("a.name", "search");
        browser.run("document.querySelector('a.name').focus()");
        search.sync();
        browser.see("tbody tr", "Synced Healthy")
                .press(Browser.ENTER)
                .see("h1", "search")
                .back()
                .see("a.name", "search");

        browser.open("/applications").seeExactly("a.name", "cart", "search").see(".pager", "of 2");
        scene.engine().close();
        browser.see(".connection", "Reconnecting");
        search.delete().gone();
        scene.engine().startProcess();
        browser.seeExactly("a.name", "cart").seeNo(".connection", "Reconnecting");
    }
}
