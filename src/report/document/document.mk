$(BUILD)/src/report/document/html.o: src/report/document/style.css
