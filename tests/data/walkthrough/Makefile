config:
	python src/xcecommon/build.py cluster.bin
