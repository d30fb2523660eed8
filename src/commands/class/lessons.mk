$(BUILD)/src/commands/class/lessons.o: $(wildcard src/lessons/*.knn)
