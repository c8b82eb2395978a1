def test_the_svms_pair_can_be_chosen(visit):
    test = visit("train", data="iris", model="svm")
    test.toggle("full_speed").set_value(True)
    next(button for button in test.button if button.label == "Train").click().run()
    test.session_state.training.job.wait()

    def menus():
        return [menu for menu in test.selectbox if menu.label in ("One class", "Against")]

    assert not test.run().exception
    menus()[0].set_value(0).run()
    assert menus()[0].value == 0
    menus()[1].set_value(0).run()  # A class cannot be set against itself.
    assert menus()[0].value == 0 != menus()[1].value
    assert not test.exception
