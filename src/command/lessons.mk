$(BUILD)/src/command/lessons.o: $(wildcard src/command/lessons/*.knn)
