$(BUILD)/src/commands/class/homework/homework.o: $(wildcard src/lessons/homework/*.knn)
